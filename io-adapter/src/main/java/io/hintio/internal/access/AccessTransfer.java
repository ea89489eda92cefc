package io.hintio.internal.access;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Gives a file another's owner, group, mode, ACLs and extended attributes. Where one of them cannot be kept, the file
 * admits fewer users than the original, and never more. That holds between any two steps too, so a kill opens nothing.
 * Its methods block.
 */
public final class AccessTransfer {
    private static final int SET_USER = 04000;
    private static final int SET_GROUP = 02000;
    private static final int STICKY = 01000;
    private static final int ACCESS = 0777;
    private static final int OWNER_BITS = 0700;
    private static final int OWNER_WRITES = 0200;
    private static final int READ_OR_WRITE_BY_OTHERS = 0066;

    /** Every file has this label on a host with SELinux, whose policy decides what a new file gets. */
    private static final String LABEL = "security.selinux";

    private static final String DEFAULT_ACL = "its default ACL";

    private final Namespace namespace;
    private final Path path;
    private final FileInfo original;
    private final Map<String, ByteBuffer> wanted;
    private final Set<String> unknown;
    private final Set<String> lost = new LinkedHashSet<>();

    // The file as it is now.
    private final Map<String, ByteBuffer> values;
    private final Set<String> names;
    private int mode;
    private String owner;
    private String group;

    private interface Change {
        void make() throws IOException;
    }

    private AccessTransfer(Namespace namespace, Path path, FileAttributes present, FileAttributes like) {
        this.namespace = namespace;
        this.path = path;
        this.original = like.info();
        this.wanted = like.extended();
        this.unknown = like.unreadable();
        this.values = new HashMap<>(present.extended());
        this.names = new TreeSet<>(values.keySet());
        this.names.addAll(present.unreadable());
        this.mode = present.info().permissions();
        this.owner = present.info().owner();
        this.group = present.info().group();
    }

    /**
     * Changes only what differs, and does not follow a link. An empty owner or group in {@code like} is unknown.
     *
     * @return what could not be kept, as phrases such as "its group physics"
     * @throws HintIOException {@code ACCESS} if the file stays open to someone whom the original kept out
     */
    public static List<String> apply(Namespace namespace, Path path, FileAttributes like) throws IOException {
        FileAttributes present = AttributeReader.read(namespace, path);
        if (present.info().kind() != like.info().kind()) {
            throw new HintIOException(ErrorClass.BAD_FILE, "it is another kind of file than the one it should be like");
        }
        return new AccessTransfer(namespace, path, present, like).run();
    }

    private List<String> run() throws IOException {
        if (original.kind() == FileInfo.Kind.LINK) {
            keepOwners();
            keepPlainAttributes();
        } else {
            PosixAcl acl = PosixAcl.of(original.permissions(), wanted.get(PosixAcl.ACCESS));
            closeUp(acl);
            // A change of the owner drops capabilities and set-id bits, so it comes first.
            keepOwners();
            keepPlainAttributes();
            keepDefaultAcl();
            keepMode(keepAcl(hasGroup() ? acl : acl.underAnotherGroup()));
        }
        return List.copyOf(lost);
    }

    /**
     * Before the meaning of the mode bits changes, takes off those that are not safe under every meaning. Setting a
     * user's attribute needs the right to write, so the owner gets that for now.
     */
    private void closeUp(PosixAcl acl) throws IOException {
        int interim = mode;
        if (!hasOwner() || !hasGroup() || AttributeReader.ACLS.stream().anyMatch(this::differs)) {
            boolean opaque = aclIsUnknown() || nfs4SaysMoreThanMode();
            interim &= STICKY | OWNER_BITS | (opaque ? 0 : acl.rightsOfEverybody() * 011);
        }
        if (Stream.concat(names.stream(), wanted.keySet().stream())
                .anyMatch(name -> name.startsWith("user.") && differs(name))) {
            interim |= OWNER_WRITES;
        }
        if (interim != mode) {
            chmod(interim);
        }
    }

    private void keepOwners() throws IOException {
        if (!(hasOwner() && hasGroup()) && !original.group().isEmpty()) {
            attempt(() -> namespace.setOwner(path, original.owner(), original.group()));
            // The group may have been set although the call failed, and some storage ignores the call.
            look();
            values.remove("security.capability");
        }
        if (!hasOwner()) {
            lost.add(("its owner " + original.owner()).strip());
        }
        if (!hasGroup()) {
            lost.add(("its group " + original.group()).strip());
        }
    }

    private void keepPlainAttributes() throws IOException {
        for (String name : List.copyOf(names)) {
            if (isPlain(name) && !wanted.containsKey(name) && !unknown.contains(name) && !name.equals(LABEL)) {
                remove(name);
            }
        }
        for (Map.Entry<String, ByteBuffer> attribute : wanted.entrySet()) {
            String name = attribute.getKey();
            if (isPlain(name) && !set(name, attribute.getValue()) && !name.equals(LABEL)) {
                lost.add("its attribute " + name);
            }
        }
        unknown.stream().filter(AccessTransfer::isPlain).sorted().forEach(name -> lost.add("its attribute " + name));
    }

    private void keepDefaultAcl() throws IOException {
        ByteBuffer acl = wanted.get(PosixAcl.DEFAULT);
        if (acl != null && set(PosixAcl.DEFAULT, acl)) {
            return;
        }
        if (!remove(PosixAcl.DEFAULT) || acl != null || unknown.contains(PosixAcl.DEFAULT)) {
            lost.add(DEFAULT_ACL);
        }
    }

    /** Sets the ACL, or removes one that the file has inherited. Gives the nine mode bits that are then safe. */
    private int keepAcl(PosixAcl acl) throws IOException {
        if (acl.isExtended() && setPosixAcl(acl)) {
            return acl.mode();
        }
        ByteBuffer nfs4 = wanted.get(Nfs4Acl.NAME);
        // Such an ACL is not rewritten for another group.
        if (nfs4 != null && hasGroup() && set(Nfs4Acl.NAME, nfs4)) {
            look();
            return mode & ACCESS;
        }
        boolean cleared = remove(PosixAcl.ACCESS) && clearNfs4Acl();
        boolean opaque = !cleared || aclIsUnknown() || (nfs4SaysMoreThanMode() && !acl.isExtended());
        if (opaque || acl.isExtended()) {
            lost.add("its ACL");
        } else if (nfs4 != null) {
            lost.add(DEFAULT_ACL);
        }
        return acl.modeWithoutAcl() & (opaque ? OWNER_BITS : ACCESS);
    }

    /** Storage that enforces an ACL also makes the mode follow it. Some FUSE file systems merely store it. */
    private boolean setPosixAcl(PosixAcl acl) throws IOException {
        if (!set(PosixAcl.ACCESS, acl.encode())) {
            return false;
        }
        if ((mode & ACCESS) != acl.mode()) {
            look();
        }
        return (mode & ACCESS) == acl.mode();
    }

    /** A set-id bit must not pass to another owner or group: the program would run with the copier's rights. */
    private void keepMode(int access) throws IOException {
        int special = original.permissions() & (STICKY | (hasOwner() ? SET_USER : 0) | (hasGroup() ? SET_GROUP : 0));
        if (mode != (special | access)) {
            chmod(special | access);
        }
        if ((mode & ~access & READ_OR_WRITE_BY_OTHERS) != 0) {
            throw new HintIOException(
                    ErrorClass.ACCESS,
                    "its mode cannot be changed from " + octal(mode) + " to " + octal(access)
                            + ", so it would be open to more users than the original");
        }
        if (mode != original.permissions()) {
            lost.add("its mode " + octal(original.permissions()) + " (now " + octal(mode) + ")");
        }
    }

    private void chmod(int bits) throws IOException {
        if (!attempt(() -> namespace.setPermissions(path, bits))) {
            return;
        }
        // The mode is part of the ACL, so the value that was read is out of date.
        values.remove(PosixAcl.ACCESS);
        values.remove(Nfs4Acl.NAME);
        // Storage with fixed modes may ignore the call. That is checked where it would leave the file too open.
        if ((mode & ~bits & READ_OR_WRITE_BY_OTHERS) != 0) {
            look();
        } else {
            mode = bits;
        }
    }

    private boolean set(String name, ByteBuffer value) throws IOException {
        byte[] bytes = new byte[value.remaining()];
        value.slice().get(bytes);
        boolean has = value.equals(values.get(name)) || attempt(() -> namespace.setAttribute(path, name, bytes));
        if (has) {
            names.add(name);
        }
        return has;
    }

    /** Gives whether the file is without the attribute now. */
    private boolean remove(String name) throws IOException {
        return !names.contains(name) || attempt(() -> namespace.removeAttribute(path, name));
    }

    /** Gives whether the mode alone decides who may use the file now. */
    private boolean clearNfs4Acl() throws IOException {
        if (!names.contains(Nfs4Acl.NAME)) {
            return true;
        }
        attempt(() -> namespace.setAttribute(path, Nfs4Acl.NAME, Nfs4Acl.ofOwnerAlone()));
        FileAttributes now = AttributeReader.read(namespace, path);
        mode = now.info().permissions();
        ByteBuffer left = now.extended().get(Nfs4Acl.NAME);
        if (left == null) {
            return !now.unreadable().contains(Nfs4Acl.NAME);
        }
        // Linux's server keeps the entries that a directory passes on, unless it is given others.
        boolean onlyForNewEntries = Nfs4Acl.admitsAs(mode, left);
        if (onlyForNewEntries) {
            lost.add(DEFAULT_ACL);
        }
        return onlyForNewEntries;
    }

    private boolean nfs4SaysMoreThanMode() {
        ByteBuffer acl = wanted.get(Nfs4Acl.NAME);
        return acl != null && !Nfs4Acl.admitsAs(original.permissions(), acl);
    }

    private void look() throws IOException {
        FileInfo now = namespace.stat(path);
        mode = now.permissions();
        owner = now.owner();
        group = now.group();
    }

    private boolean hasOwner() {
        return owner.equals(original.owner());
    }

    private boolean hasGroup() {
        return group.equals(original.group());
    }

    private boolean aclIsUnknown() {
        return unknown.contains(PosixAcl.ACCESS) || unknown.contains(Nfs4Acl.NAME);
    }

    private boolean differs(String name) {
        return names.contains(name) != wanted.containsKey(name) || !Objects.equals(values.get(name), wanted.get(name));
    }

    private static boolean isPlain(String name) {
        return !AttributeReader.ACLS.contains(name);
    }

    private static String octal(int bits) {
        return String.format(Locale.ROOT, "%04o", bits);
    }

    /** Gives false if the change is refused. Any other failure is thrown. */
    private static boolean attempt(Change change) throws IOException {
        try {
            change.make();
            return true;
        } catch (IOException | HintIOException failure) {
            if (Refusals.includes(failure)) {
                return false;
            }
            throw failure;
        }
    }
}
