"""The pictures: a sea chart with counters, arrows and dice."""
