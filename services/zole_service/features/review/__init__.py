"""Reviews of finished deals, and the report on payments given away."""
