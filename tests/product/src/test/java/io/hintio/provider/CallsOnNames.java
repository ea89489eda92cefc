package io.hintio.provider;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The calls of a differential run that are about names and attributes. */
final class CallsOnNames {
    static final List<Call> ALL = List.of(
            new Call("createDirectory", 8, side -> side.name(Files.createDirectory(side.path(), attributes(side)))),
            new Call("createDirectories", 2, side -> Files.isDirectory(Files.createDirectories(side.path()))),
            new Call("createFile", 5, side -> side.name(Files.createFile(side.path(), attributes(side)))),
            new Call(
                    "createSymbolicLink",
                    5,
                    side -> side.name(Files.createSymbolicLink(side.path(), side.linkTarget()))),
            new Call("createLink", 5, side -> side.name(Files.createLink(side.path(), side.path()))),
            new Call("readSymbolicLink", 4, side -> side.name(Files.readSymbolicLink(side.path()))),
            new Call("delete", 14, side -> {
                Files.delete(side.path());
                return "";
            }),
            new Call("deleteIfExists", 8, side -> Files.deleteIfExists(side.path())),
            new Call("copy", 12, side -> copyOrMove(side, false)),
            new Call("move", 12, side -> copyOrMove(side, true)),
            new Call("isSameFile", 4, side -> Files.isSameFile(side.path(), side.path())),
            new Call("toRealPath", 3, side -> side.name(side.path().toRealPath(links(side)))),
            new Call("tests", 6, side -> tests(side.path(), links(side))),
            new Call("size", 10, side -> {
                Path path = side.path();
                return Files.isDirectory(path) ? Call.SKIPPED : Files.size(path);
            }),
            new Call(
                    "readAttributes",
                    6,
                    side -> Side.describe(Files.readAttributes(side.path(), PosixFileAttributes.class, links(side)))),
            new Call("readAttributes by name", 5, CallsOnNames::readByName),
            new Call("setAttribute", 4, CallsOnNames::setByName),
            new Call("setTimes", 5, CallsOnNames::setTimes),
            new Call("setPermissions", 3, CallsOnNames::setPermissions),
            new Call("setOwner", 2, CallsOnNames::setOwner),
            new Call("newDirectoryStream", 6, CallsOnNames::list),
            new Call("walk", 1, side -> Side.tree(side.root)));

    private CallsOnNames() {}

    static FileAttribute<?>[] attributes(Side side) {
        return side.oneIn(3)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions(side))}
                : new FileAttribute<?>[0];
    }

    private static Set<PosixFilePermission> permissions(Side side) {
        return PosixFilePermissions.fromString(side.pick(List.of("rwx------", "rwxrwxrwx", "rwxr-x--x")));
    }

    static LinkOption[] links(Side side) {
        return side.noted(side.oneIn(3) ? new LinkOption[] {NOFOLLOW_LINKS} : new LinkOption[0]);
    }

    private static PosixFileAttributeView posixView(Side side) {
        return Files.getFileAttributeView(side.path(), PosixFileAttributeView.class, links(side));
    }

    private static Object setPermissions(Side side) throws IOException {
        Path path = side.path();
        LinkOption[] links = links(side);
        if (jdkMayFollowLink(path, links)) {
            return Call.SKIPPED;
        }
        Files.getFileAttributeView(path, PosixFileAttributeView.class, links).setPermissions(permissions(side));
        return "";
    }

    /** Java 25.0.3 sets the permissions of a link's target in spite of {@code NOFOLLOW_LINKS}. hintio refuses. */
    private static boolean jdkMayFollowLink(Path path, LinkOption[] links) {
        return Runtime.version().feature() > 17 && links.length > 0 && Files.isSymbolicLink(path);
    }

    private static Object copyOrMove(Side side, boolean move) throws IOException {
        Path source = side.path();
        Path target = side.path();
        List<CopyOption> options = new ArrayList<>(List.of(links(side)));
        Stream.of(REPLACE_EXISTING, move ? ATOMIC_MOVE : COPY_ATTRIBUTES)
                .filter(option -> side.oneIn(2))
                .forEach(options::add);
        if (side.oneIn(50)) {
            options.add(move ? COPY_ATTRIBUTES : ATOMIC_MOVE);
        }
        CopyOption[] given = side.noted(options.toArray(CopyOption[]::new));
        if (options.contains(REPLACE_EXISTING) && Files.isSymbolicLink(target) && !isLinkFree(source, target)) {
            // The JDK deletes the link first, and then fails if it needed it. hintio does not destroy and then fail.
            return Call.SKIPPED;
        }
        if (options.contains(ATOMIC_MOVE) && isOneOfSeveralLinks(target)) {
            // Afterwards ceph-fuse 16 may take the other links for missing, on either side.
            return Call.SKIPPED;
        }
        if (move) {
            return side.name(Files.move(source, target, given));
        }
        Files.copy(source, target, given);
        return options.contains(COPY_ATTRIBUTES)
                && Files.isRegularFile(target, NOFOLLOW_LINKS)
                && Files.getLastModifiedTime(source).toMillis()
                        == Files.getLastModifiedTime(target).toMillis();
    }

    static boolean isOneOfSeveralLinks(Path path) throws IOException {
        return Files.exists(path, NOFOLLOW_LINKS)
                && !Files.isDirectory(path, NOFOLLOW_LINKS)
                && (int) Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS) > 1;
    }

    private static boolean isLinkFree(Path source, Path target) {
        return Stream.of(source, target.getParent())
                .flatMap(path -> Stream.iterate(path, step -> step != null, Path::getParent))
                .noneMatch(Files::isSymbolicLink);
    }

    private static Object tests(Path path, LinkOption[] links) throws IOException {
        return List.of(
                Files.exists(path, links),
                Files.notExists(path, links),
                Files.isDirectory(path, links),
                Files.isRegularFile(path, links),
                Files.isSymbolicLink(path),
                Files.isReadable(path),
                Files.isWritable(path),
                Files.isExecutable(path),
                Files.isHidden(path));
    }

    private static Object readByName(Side side) throws IOException {
        String request = side.pick(List.of(
                "*",
                "size,isOther",
                "posix:*",
                "posix:owner,size",
                "owner:*",
                "unix:nlink,mode,size",
                "dos:hidden",
                "basic:owner",
                "none:size",
                "",
                "size,"));
        Path path = side.path();
        LinkOption[] links = links(side);
        Map<String, Object> found = new TreeMap<>(Files.readAttributes(path, request, links));
        boolean directory = Files.isDirectory(path, links);
        found.replaceAll((name, value) -> {
            boolean differs = value instanceof FileTime || name.equals("fileKey");
            // NFS counts the hidden name of a deleted file that is still open.
            differs |= name.equals("nlink") || (directory && name.equals("size"));
            return differs
                    ? "present"
                    : value instanceof Set<?> set
                            ? Set.copyOf(set).stream().sorted().toList()
                            : value;
        });
        return found;
    }

    private static Object setByName(Side side) throws IOException {
        Path path = side.path();
        LinkOption[] links = links(side);
        String name = side.pick(List.of(
                "lastModifiedTime", "posix:lastModifiedTime", "posix:permissions", "unix:mode", "size", "none:x"));
        Object value =
                name.endsWith("Time") ? time(side) : name.equals("unix:mode") ? (Object) 0750 : permissions(side);
        if (name.equals("posix:permissions") && jdkMayFollowLink(path, links)) {
            return Call.SKIPPED;
        }
        Files.setAttribute(path, name, value, links);
        return value.equals(Files.getAttribute(path, name, links));
    }

    private static Object setTimes(Side side) throws IOException {
        BasicFileAttributeView view =
                Files.getFileAttributeView(side.path(), BasicFileAttributeView.class, links(side));
        FileTime modified = side.oneIn(4) ? null : time(side);
        FileTime accessed = side.oneIn(4) ? null : time(side);
        view.setTimes(modified, accessed, null);
        BasicFileAttributes found = view.readAttributes();
        return view.name()
                + (modified == null ? "" : found.lastModifiedTime())
                + (accessed == null ? "" : found.lastAccessTime());
    }

    private static FileTime time(Side side) {
        return FileTime.fromMillis(side.random.nextLong(1_000_000_000_000L));
    }

    /** A user other than root is refused, by both sides. */
    private static Object setOwner(Side side) throws IOException {
        UserPrincipalLookupService accounts = side.root.getFileSystem().getUserPrincipalLookupService();
        String account = side.pick(List.of("root", "daemon", "54321"));
        if (side.oneIn(2)) {
            posixView(side).setOwner(accounts.lookupPrincipalByName(account));
        } else {
            posixView(side).setGroup(accounts.lookupPrincipalByGroupName(account));
        }
        return "";
    }

    private static Object list(Side side) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries =
                Files.newDirectoryStream(side.oneIn(3) ? side.root : side.path(), side.pick(List.of("*", "[a-c]")))) {
            entries.forEach(entry -> names.add(side.name(entry)));
        }
        return names.stream().filter(name -> !name.contains(".nfs")).sorted().toList();
    }
}
