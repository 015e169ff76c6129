"""The besmc command: arguments, files, printing and exit statuses."""
