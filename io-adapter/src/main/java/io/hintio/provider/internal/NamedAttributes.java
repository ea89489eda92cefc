package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads and sets attributes by name, such as {@code posix:size,owner}. Names that hintio does not know go to the JDK,
 * which answers or refuses them.
 */
final class NamedAttributes {
    private static final Map<String, Function<PosixFileAttributes, Object>> GETTERS = Map.ofEntries(
            Map.entry("size", PosixFileAttributes::size),
            Map.entry("creationTime", PosixFileAttributes::creationTime),
            Map.entry("lastAccessTime", PosixFileAttributes::lastAccessTime),
            Map.entry("lastModifiedTime", PosixFileAttributes::lastModifiedTime),
            Map.entry("fileKey", PosixFileAttributes::fileKey),
            Map.entry("isDirectory", PosixFileAttributes::isDirectory),
            Map.entry("isRegularFile", PosixFileAttributes::isRegularFile),
            Map.entry("isSymbolicLink", PosixFileAttributes::isSymbolicLink),
            Map.entry("isOther", PosixFileAttributes::isOther),
            Map.entry("permissions", PosixFileAttributes::permissions),
            Map.entry("owner", PosixFileAttributes::owner),
            Map.entry("group", PosixFileAttributes::group));

    private static final Set<String> ONLY_POSIX = Set.of("permissions", "owner", "group");

    private NamedAttributes() {}

    static Map<String, Object> read(ProviderPath path, String request, LinkOption... options) throws IOException {
        List<String> known = namesInView(request);
        List<String> names = List.of(afterView(request).split(",", -1));
        if (known.isEmpty() || !names.stream().allMatch(name -> name.equals("*") || known.contains(name))) {
            return JdkCalls.readAttributes(path, request, options);
        }
        PosixFileAttributes attributes = AttributeView.of(path, options).readAttributes();
        List<String> wanted = names.contains("*") ? known : names;
        Map<String, Object> values = new HashMap<>();
        GETTERS.forEach((name, getter) -> {
            if (wanted.contains(name)) {
                values.put(name, getter.apply(attributes));
            }
        });
        return values;
    }

    static void set(ProviderPath path, String request, Object value, LinkOption... options) throws IOException {
        AttributeView view = AttributeView.of(path, options);
        String name = afterView(request);
        switch (namesInView(request).contains(name) ? name : "") {
            case "lastModifiedTime" -> view.setTimes((FileTime) value, null, null);
            case "lastAccessTime" -> view.setTimes(null, (FileTime) value, null);
            case "permissions" -> view.setPermissions(PermissionBits.toSet(PermissionBits.of((Set<?>) value)));
            case "owner" -> view.setOwner((UserPrincipal) value);
            case "group" -> view.setGroup((GroupPrincipal) value);
            default -> JdkCalls.setAttribute(path, request, value, options);
        }
    }

    private static List<String> namesInView(String request) {
        int colon = request.indexOf(':');
        return switch (colon < 0 ? "basic" : request.substring(0, colon)) {
            case "basic" ->
                GETTERS.keySet().stream()
                        .filter(name -> !ONLY_POSIX.contains(name))
                        .toList();
            case "posix" -> List.copyOf(GETTERS.keySet());
            case "owner" -> List.of("owner");
            default -> List.of();
        };
    }

    private static String afterView(String request) {
        return request.substring(request.indexOf(':') + 1);
    }
}
