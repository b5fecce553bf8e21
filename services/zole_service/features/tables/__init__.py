"""Tables: the aggregate, seats, views and lists."""
