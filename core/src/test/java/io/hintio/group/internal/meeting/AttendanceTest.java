package io.hintio.group.internal.meeting;

import static io.hintio.group.internal.meeting.Entry.card;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AttendanceTest {
    private final Visitor self = Visitor.create("", 0, 2, "a");
    private final Visitor other = Visitor.create("", 1, 2, "b");
    private final Visitor twin = Visitor.create("", 1, 2, "c");
    private final Attendance attendance = new Attendance(self);

    @Test
    void aCardThatNeverChangesNeverCounts() {
        Visitor ofAnotherSize = Visitor.create("", 1, 5, "d");
        for (int listing = 0; listing < 3; listing++) {
            attendance.note(List.of(card(other, 6), card(other, 7), card(twin, 1), card(ofAnotherSize, 9)));
        }

        assertThat(attendance.arrived()).isEmpty();
        assertThat(attendance.conflict()).isEmpty();
    }

    @Test
    void aProcessThatWasStartedAnewTakesItsPredecessorsPlace() {
        attendance.note(List.of(card(other, 1)));
        attendance.note(List.of(card(other, 2)));
        attendance.note(List.of(card(other, 3), card(twin, 1)));
        attendance.note(List.of(card(other, 3), card(twin, 2)));

        assertThat(attendance.conflict()).isEmpty();
        assertThat(attendance.arrived().values()).containsExactly(card(twin, 2));
    }

    @Test
    void twoThatLiveAtOnceConflict() {
        attendance.note(List.of(card(other, 1), card(twin, 1)));
        attendance.note(List.of(card(other, 2), card(twin, 2)));

        assertThat(attendance.conflict().orElseThrow())
                .matches("two processes have rank 1: process \\d+ on b and process \\d+ on c");
    }

    @Test
    void onlyAnArrivalIsNews() {
        assertThat(attendance.note(List.of(card(other, 1)))).isTrue();
        assertThat(attendance.note(List.of(card(other, 2)))).isTrue();
        assertThat(attendance.note(List.of(card(other, 3)))).isFalse();
    }

    @Test
    void anyHostNameMakesAFileNameThatIsReadBack() {
        Entry entry = card(Visitor.create("job/1", 65_535, 65_536, "é/..@ " + "n".repeat(300)), Long.MAX_VALUE / 10);

        assertThat(entry.name()).hasSizeLessThan(255).doesNotContain("/");
        assertThat(Entry.parse(entry.name())).contains(entry);
    }
}
