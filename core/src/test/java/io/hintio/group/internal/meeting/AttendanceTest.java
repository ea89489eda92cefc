package io.hintio.group.internal.meeting;

import static io.hintio.group.internal.meeting.Entry.heartbeat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AttendanceTest {
    private final Visitor self = Visitor.create("", 0, 2, "a");
    private final Visitor other = Visitor.create("", 1, 2, "b");
    private final Visitor twin = Visitor.create("", 1, 2, "c");
    private final Attendance attendance = new Attendance(self);

    @Test
    void aHeartbeatThatNeverChangesNeverCounts() {
        Visitor ofAnotherSize = Visitor.create("", 1, 5, "d");
        for (int listing = 0; listing < 3; listing++) {
            attendance.note(
                    List.of(heartbeat(other, 6), heartbeat(other, 7), heartbeat(twin, 1), heartbeat(ofAnotherSize, 9)));
        }

        assertThat(attendance.arrived()).isEmpty();
        assertThat(attendance.conflict()).isEmpty();
    }

    @Test
    void aProcessThatWasStartedAnewTakesItsPredecessorsPlace() {
        attendance.note(List.of(heartbeat(other, 1)));
        attendance.note(List.of(heartbeat(other, 2)));
        attendance.note(List.of(heartbeat(other, 3), heartbeat(twin, 1)));
        attendance.note(List.of(heartbeat(other, 3), heartbeat(twin, 2)));

        assertThat(attendance.conflict()).isEmpty();
        assertThat(attendance.arrived().values()).containsExactly(twin);
    }

    @Test
    void aJobWithoutANameAlwaysSuspectsASecond() {
        attendance.note(List.of(heartbeat(other, 1)));
        attendance.note(List.of(heartbeat(other, 2)));

        assertThat(attendance.suspectsSecondJob(List.of(heartbeat(other, 2)))).isTrue();
    }

    @Test
    void aNamedJobSuspectsASecondWhileASilentProcessHasItsName() {
        Attendance named = new Attendance(Visitor.create("job", 0, 2, "a"));
        Visitor living = Visitor.create("job", 1, 2, "b");
        Entry silent = heartbeat(Visitor.create("job", 1, 2, "c"), 1);
        named.note(List.of(heartbeat(living, 1), silent));
        named.note(List.of(heartbeat(living, 2), silent));

        assertThat(named.suspectsSecondJob(List.of(heartbeat(living, 2), silent)))
                .isTrue();
        assertThat(named.suspectsSecondJob(List.of(heartbeat(living, 2), heartbeat(other, 1))))
                .isFalse();
    }

    @Test
    void twoThatLiveAtOnceConflict() {
        attendance.note(List.of(heartbeat(other, 1), heartbeat(twin, 1)));
        attendance.note(List.of(heartbeat(other, 2), heartbeat(twin, 2)));

        assertThat(attendance.conflict().orElseThrow())
                .matches("two processes have rank 1: process \\d+ on b and process \\d+ on c");
    }

    @Test
    void onlyAnArrivalIsNews() {
        assertThat(attendance.note(List.of(heartbeat(other, 1)))).isTrue();
        assertThat(attendance.note(List.of(heartbeat(other, 2)))).isTrue();
        assertThat(attendance.note(List.of(heartbeat(other, 3)))).isFalse();
    }

    @Test
    void anyHostNameMakesAFileNameThatIsReadBack() {
        Entry entry =
                heartbeat(Visitor.create("job/1", 65_535, 65_536, "é/..@ " + "n".repeat(300)), Long.MAX_VALUE / 10);

        assertThat(entry.name()).hasSizeLessThan(255).doesNotContain("/");
        assertThat(Entry.parse(entry.name())).contains(entry);
    }
}
