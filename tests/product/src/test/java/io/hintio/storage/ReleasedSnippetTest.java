package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;

/** The test that the last release's manual shows, as it was. */
class ReleasedSnippetTest {
    @OnStorage
    void aFileWrittenOnOneClientIsReadOnTheOther(Clients clients) {
        clients.a().write("file", WRITE.and(CREATE), new byte[] {1});

        assertThat(clients.b().read("file")).containsExactly(1);
        assertThat(clients.stored("file")).containsExactly(1);
    }
}
