"""A scratch network whose scripted agents write to real files."""
