"""Setting a jar that was left alone back to zero."""

from tests.support.jars.repository import JARS, Add, Jars
from zole.terms import Actor
from zole_service.jobs.tasks import task


@task("timeouts", "jar")
def fade(jars: Jars, scheduled):
    def command(jar):
        due = JARS.due_times(jar.state).get("fade")
        if due and due.seq == scheduled.seq and due.at <= jar.now:
            return Add(Actor("service"), -jar.state.total)
        return None

    jars.change(scheduled.id, command)
