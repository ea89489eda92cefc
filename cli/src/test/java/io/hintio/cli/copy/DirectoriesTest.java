package io.hintio.cli.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.testing.Acls;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectoriesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "chmod 2555 src dst | 2755",
                "chmod 750 src | 750",
                "chmod 750 src; chgrp 3001 dst | 700",
                "setfacl -m u:4242:rx src dst | 755",
                "setfacl -m u:4242:- src | 700",
                "chmod 750 src dst; setfacl -m u:4242:rx dst | 700",
                "chmod 750 src dst; setfacl -m g::-,u:4242:rx src | 700",
                "setfacl -m g::-,u:4242:rx src dst; chgrp 3001 dst | 700"
            })
    void oneThatIsThereAdmitsNobodyWhomItsSourceShutsOutWhileItIsFilled(String setUp, String mode) {
        Acls.shell(directory, "mkdir src dst; " + setUp);

        try (HintIO io = HintIO.create()) {
            Name source = new Name(io, directory.resolve("src"), false);
            Name target = new Name(io, directory.resolve("dst"), false);
            Directories.reopen(source, target, target.attributes());
        }

        assertThat(Acls.shell(directory, "stat -c %a dst")).isEqualTo(mode + "\n");
    }
}
