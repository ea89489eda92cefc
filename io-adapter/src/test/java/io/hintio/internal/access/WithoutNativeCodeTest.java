package io.hintio.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.testing.Acls;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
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

        Replacer.main(new String[] {directory.resolve("f").toString()});

        assertThat(Acls.describe(directory.resolve("f"))).isEqualTo(expected);
    }

    @Test
    void anLsThatMarksNoAclIsNotBelieved() {
        Machine.requireMounting();
        Acls.shell(directory, """
                echo old > f; chmod 600 f; setfacl -m u:1234:rw f
                printf '#!/bin/sh\\necho "-rw-rw----    1 0        0    4 Jan  1 00:00 f"\\n' > ls; chmod +x ls
                """);

        ChildJvm.of(Replacer.class)
                .launcher("unshare", "--mount", "sh", "-c", "mount --bind ls /bin/ls && exec \"$@\"", "sh")
                .args("f")
                .directory(directory)
                .run()
                .succeeded();

        assertThat(Acls.describe(directory.resolve("f"))).isEqualTo("600 0:0");
    }

    static final class Replacer {
        public static void main(String[] names) {
            try (HintIO io = HintIO.create()) {
                io.withFile(names[0], Mode.WRITE.and(Mode.REPLACE), file -> file.setSize(1))
                        .block();
            }
        }
    }
}
