package io.hintio.internal.nio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Extended attributes without native code. The JDK reaches only those whose names start with {@code user.}. */
final class JdkAttributes {
    private static final String USER = "user.";
    private static final String ACL = "system.posix_acl_access";

    /** Where {@code ls -l} marks an ACL: after the letter for the kind and the nine for the mode. */
    private static final int ACL_MARK_COLUMN = 10;

    private JdkAttributes() {}

    /** Asked only when it is first needed. */
    private static final class Ls {
        /** The small versions that some Linux systems have, such as BusyBox's, never show the mark. */
        static final boolean MARKS_ACLS = !System.getProperty("os.name").equals("Linux")
                || run("/bin/ls", "--version").contains("coreutils");

        /** Gives what the command prints, which is nothing if it cannot run. */
        static String run(String... command) {
            ProcessBuilder ls = new ProcessBuilder(command);
            ls.environment().clear();
            try {
                Process running =
                        ls.redirectError(ProcessBuilder.Redirect.DISCARD).start();
                running.getOutputStream().close();
                try (InputStream out = running.getInputStream()) {
                    return new String(out.readAllBytes(), ISO_8859_1);
                }
            } catch (IOException noAnswer) {
                return "";
            }
        }
    }

    static List<String> names(Path path, FileInfo.Kind kind) throws IOException {
        List<String> names = new ArrayList<>();
        UserDefinedFileAttributeView view = viewOrNull(path);
        // The JDK opens the file for this, which fails for a link and would wait for a writer if it were a pipe.
        if (view != null && (kind == FileInfo.Kind.FILE || kind == FileInfo.Kind.DIRECTORY)) {
            try {
                view.list().forEach(name -> names.add(USER + name));
            } catch (FileSystemException none) {
                // The storage has no such attributes, or this user may not read the file and so none of them.
                names.clear();
            }
        }
        if (kind != FileInfo.Kind.LINK && mayHaveAcl(path)) {
            names.add(ACL);
        }
        return names;
    }

    /**
     * No call of the JDK tells whether a file has an ACL, but POSIX has {@code ls} show it. Without an answer, every file
     * would have to be made private.
     */
    private static boolean mayHaveAcl(Path path) {
        String line = Ls.MARKS_ACLS ? Ls.run("/bin/ls", "-ldn", "--", path.toString()) : "";
        return line.length() <= ACL_MARK_COLUMN || "+?".indexOf(line.charAt(ACL_MARK_COLUMN)) >= 0;
    }

    static byte[] get(Path path, String name) throws IOException {
        UserDefinedFileAttributeView view = view(path, name);
        ByteBuffer value = ByteBuffer.allocate(view.size(shortName(name)));
        view.read(shortName(name), value);
        return Arrays.copyOf(value.array(), value.position());
    }

    static void set(Path path, String name, byte[] value) throws IOException {
        view(path, name).write(shortName(name), ByteBuffer.wrap(value));
    }

    static void remove(Path path, String name) throws IOException {
        view(path, name).delete(shortName(name));
    }

    private static UserDefinedFileAttributeView view(Path path, String name) {
        UserDefinedFileAttributeView view = viewOrNull(path);
        if (view == null || !name.startsWith(USER)) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
        return view;
    }

    private static @Nullable UserDefinedFileAttributeView viewOrNull(Path path) {
        return Files.getFileAttributeView(path, UserDefinedFileAttributeView.class, NOFOLLOW_LINKS);
    }

    private static String shortName(String name) {
        return name.substring(USER.length());
    }
}
