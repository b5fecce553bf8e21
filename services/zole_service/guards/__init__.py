"""What keeps one caller from using up the service."""
