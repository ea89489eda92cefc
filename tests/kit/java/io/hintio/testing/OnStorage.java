package io.hintio.testing;

import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static io.hintio.testing.Storage.NFS4_POSITIVE;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test on real servers, once for each storage and driver. The test takes {@link Clients}, and may take an enum
 * too, and then runs for each of its constants.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@Tag(OnStorage.TAG)
@ExtendWith(StorageRuns.class)
public @interface OnStorage {
    /** Marks the tests that a {@link Guest} runs. */
    String TAG = "storage";

    Storage[] value() default {CEPHFS, NFS4, NFS3};

    /** What {@code -Dlong} adds. */
    Storage[] inLongRun() default {CEPHFS, CEPHFS_CACHED, NFS4, NFS3, NFS4_NOCTO, NFS3_NOCTO, NFS4_POSITIVE};

    /** What is added for a test that reaches its clients' files only through hintio. */
    Storage[] unmounted() default {};

    /** Whether it also runs on the kernel's CephFS client, SMB and GlusterFS. */
    boolean everyClient() default false;

    String[] drivers() default {"uring", "posix", "nio"};
}
