"""Stopping a process that runs inside the test, between any two of its round trips to Redis."""


class Crash(BaseException):
    """No handler catches it."""


def before_each_step(client, action):
    """Call `action` before each round trip. A crashed process must raise at every later one too."""

    def preceded(execute):
        def step(*command, **options):
            action()
            return execute(*command, **options)

        return step

    client.execute_command = preceded(client.execute_command)
    client.execute_many = preceded(client.execute_many)
