package io.hintio.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.testing.Acls;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This module's tests have no native code, so hintio can see that a file has an ACL but cannot read it. */
class WithoutNativeCodeTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "chgrp 3001 f; chmod 660 f; setfattr -n user.a -v b f | 660 0:3001 user.a=\"b\"",
                "chmod 600 f; setfacl -m u:1234:rw f | 600 0:0",
                "setfacl -m u:1234:- f | 600 0:0",
                "chmod 640 f; setfacl -d -m u:1234:r,g::r . | 600 0:0 user::rw- user:1234:r-- group::r-- mask::--- other::---"
            })
    void aReplacementKeepsWhatTheJdkCanAndIsPrivateOtherwise(String setUp, String expected) {
        Acls.shell(directory, "echo old > f; " + setUp);

        try (HintIO io = HintIO.create()) {
            io.withFile(directory.resolve("f"), Mode.WRITE.and(Mode.REPLACE), file -> file.setSize(1))
                    .block();
        }

        assertThat(Acls.describe(directory.resolve("f"))).isEqualTo(expected);
    }
}
