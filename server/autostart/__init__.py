"""Starting the service at login."""
