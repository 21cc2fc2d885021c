"""Scenes of plain shapes and labels, and their rendering as SVG or PNG."""
