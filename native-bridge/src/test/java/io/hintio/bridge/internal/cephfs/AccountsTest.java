package io.hintio.bridge.internal.cephfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsTest {
    private final Accounts accounts = new Accounts();

    @Test
    void aNumberWithoutANameStandsForItself() {
        assertThat(accounts.users.nameOf(accounts.users.numberOf("4294967000"))).isEqualTo("-296");
        assertThat(accounts.users.numberOf("-296")).isEqualTo(-296);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4294967295", "4294967296", "9999999999", "-1", "-4294967296"})
    void aNumberThatNoAccountCanHaveIsRefused(String number) {
        assertThatThrownBy(() -> accounts.users.numberOf(number)).hasMessageContaining("no account " + number);
    }
}
