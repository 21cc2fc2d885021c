"""Divisions: everyone plays a fixed schedule, and some go up and down after each season."""
