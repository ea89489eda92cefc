package io.hintio.groups.calls;

import io.hintio.group.Group;
import io.hintio.testing.TcpGroups;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;

/** The tests of a group's files, with sockets between the ranks. */
class FilesOverTcpTest {
    private final TcpGroups groups = new TcpGroups();

    @BeforeEach
    void useTcp() {
        Job.connect = groups::connect;
    }

    @AfterEach
    void close() {
        Job.connect = Group::inProcess;
        groups.close();
    }

    @Nested
    class Opens extends CollectiveOpenTest {}

    @Nested
    class Calls extends CollectiveCallsTest {}

    @Nested
    class Pointers extends PointerTest {}
}
