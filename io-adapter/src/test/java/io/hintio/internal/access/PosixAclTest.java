package io.hintio.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks each way to narrow an ACL against the access check of acl(5), for every kind of user. */
class PosixAclTest {
    private static final int OLD_GROUP = 1;
    private static final int NEW_GROUP = 2;
    private static final int NAMED_GROUP = 4;

    @Test
    void neitherAnotherGroupNorADroppedAclAdmitsAnyoneNew() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            PosixAcl acl = randomAcl(random);
            PosixAcl regrouped = acl.underAnotherGroup();
            for (int user = 0; user < 16; user++) {
                int before = rights(acl, OLD_GROUP, user);
                int after = rights(regrouped, NEW_GROUP, user)
                        | rights(PosixAcl.of(acl.modeWithoutAcl(), null), OLD_GROUP, user)
                        | rights(PosixAcl.of(regrouped.modeWithoutAcl(), null), NEW_GROUP, user)
                        | acl.rightsOfEverybody();
                assertThat(after & ~before).as("%s for user %d", acl, user).isZero();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"644, 644", "755, 755", "664, 644", "640, 600", "604, 600"})
    void underAnotherGroupAModeKeepsWhatEverybodyHad(String mode, String narrowed) {
        assertThat(PosixAcl.of(Integer.parseInt(mode, 8), null)
                        .underAnotherGroup()
                        .mode())
                .isEqualTo(Integer.parseInt(narrowed, 8));
    }

    private static PosixAcl randomAcl(Random random) {
        boolean user = random.nextBoolean();
        boolean group = random.nextBoolean();
        return new PosixAcl(IntStream.of(1, user ? 2 : 0, 4, group ? 8 : 0, user || group ? 16 : 0, 32)
                .filter(tag -> tag != 0)
                .mapToObj(tag -> new PosixAcl.Entry(tag, random.nextInt(8), 0))
                .toList());
    }

    /** The low three bits of {@code user} are its groups, and the fourth makes it the named user. */
    private static int rights(PosixAcl acl, int owningGroup, int user) {
        Map<Integer, Integer> byTag =
                acl.entries().stream().collect(Collectors.toMap(PosixAcl.Entry::tag, PosixAcl.Entry::rights));
        int mask = byTag.getOrDefault(16, 7);
        if (user >= 8 && byTag.containsKey(2)) {
            return byTag.getOrDefault(2, 0) & mask;
        }
        boolean owning = (user & owningGroup) != 0;
        boolean named = (user & NAMED_GROUP) != 0 && byTag.containsKey(8);
        return owning || named
                ? ((owning ? byTag.getOrDefault(4, 0) : 0) | (named ? byTag.getOrDefault(8, 0) : 0)) & mask
                : byTag.getOrDefault(32, 0);
    }
}
