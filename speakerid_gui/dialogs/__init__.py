"""Questions to the user, and the windows beside the main one."""
