"""Attending a conference: its timetable, a plan, an overview and a map."""
