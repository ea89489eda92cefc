package io.hintio.bridge.internal.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.testing.Machine;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountNamesTest {
    @BeforeAll
    static void requireLinux() {
        Machine.requireLinux();
    }

    @Test
    void aLargeNumberIsUnderstoodAsTheJdkAndAsTheShellSpellIt() {
        int number = AccountNames.USERS.numberOf("4000000000");

        assertThat(Integer.toUnsignedLong(number)).isEqualTo(4_000_000_000L);
        assertThat(AccountNames.USERS.numberOf(AccountNames.USERS.nameOf(number)))
                .isEqualTo(number);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "4294967295", "4294967296", "-4294967296", "", "no such one"})
    void whatIsNoAccountIsRefused(String name) {
        assertThatThrownBy(() -> AccountNames.GROUPS.numberOf(name)).hasMessageContaining("no account " + name);
    }
}
