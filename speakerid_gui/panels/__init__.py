"""The parts of the main window: thin views of the state."""
