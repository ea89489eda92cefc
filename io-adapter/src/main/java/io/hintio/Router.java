package io.hintio;

import io.hintio.core.DeviceReport;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.internal.mount.FileInfos;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.names.Leftovers;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.NameRequest;
import io.hintio.internal.names.Presence;
import io.hintio.internal.names.Trees;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.partner.LocalFiles;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends each call that names a file to the layer that serves it: a {@code local:} name goes to the node's devices. */
final class Router {
    private final Opener opener;
    private final NameOperations names;
    private final Trees trees;
    private final FileSystemTypes fileSystems;
    private final LocalFiles local;

    Router(Opener opener, NameOperations names, Trees trees, FileSystemTypes fileSystems, LocalFiles local) {
        this.opener = opener;
        this.names = names;
        this.trees = trees;
        this.fileSystems = fileSystems;
        this.local = local;
    }

    Mono<Session> open(OpenCall call) {
        if (local.claims(call.name())) {
            return local.open(call.uncancellable());
        }
        return call.group().size() > 1 ? opener.openTogether(call) : opener.open(call);
    }

    Mono<Hints> explain(OpenCall call) {
        return local.claims(call.name()) ? local.explain(call) : opener.explain(call);
    }

    Mono<Path> resolve(NameRequest request) {
        return resolved(request, true)
                .map(found -> fileSystems.parse(found.name()).path())
                .map(fileSystems.prefixing(request.name()).orElse(path -> path));
    }

    Mono<DeviceReport> devices(NameRequest request) {
        return local.survey(request.loop());
    }

    Mono<FileInfo> stat(NameRequest request) {
        return prefixed(request, resolved(request, true).flatMap(names::stat));
    }

    Mono<FileInfo> lstat(NameRequest request) {
        return prefixed(request, resolved(request, false).flatMap(names::lstat));
    }

    Flux<FileInfo> list(NameRequest request) {
        return prefixed(request, entries(request, trees::list, FileInfo::path));
    }

    Flux<Path> names(NameRequest request) {
        Flux<Path> found = entries(request, trees::names, path -> path);
        return fileSystems.prefixing(request.name()).map(found::map).orElse(found);
    }

    Flux<FileInfo> walk(NameRequest request, @Nullable Consumer<? super HintIOException> skipped) {
        return prefixed(request, entries(request, top -> trees.walk(top, skipped), FileInfo::path));
    }

    Mono<Void> createDirectories(NameRequest request, int permissions) {
        return resolved(request, true).flatMap(found -> names.createDirectories(found, permissions));
    }

    Mono<Void> createDirectory(NameRequest request, int permissions) {
        return resolved(request, false).flatMap(found -> names.createDirectory(found, permissions));
    }

    Mono<Void> syncDirectory(NameRequest request) {
        return resolved(request, true).flatMap(names::syncDirectory);
    }

    Mono<Void> refuseLinksBelow(NameRequest request) {
        if (local.claims(request.name())) {
            throw new HintIOException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the links in a local: name are always followed within its device");
        }
        return names.refuseLinksBelow(request);
    }

    Mono<Void> setOwner(NameRequest request, String owner, String group) {
        return resolved(request, false).flatMap(found -> names.setOwner(found, owner, group));
    }

    Mono<FileAttributes> attributes(NameRequest request) {
        Mono<FileAttributes> found = resolved(request, false).flatMap(names::attributes);
        return prefixing(request)
                .map(prefix -> found.map(
                        all -> new FileAttributes(prefix.apply(all.info()), all.extended(), all.unreadable())))
                .orElse(found);
    }

    Mono<List<String>> setAccess(NameRequest request, FileAttributes like) {
        return resolved(request, false).flatMap(found -> names.setAccess(found, like));
    }

    Mono<Void> beginCleanup(NameRequest request, Presence presence) {
        return resolved(request, true).flatMap(found -> new Leftovers(names, trees, found).begin(presence));
    }

    Mono<Void> delete(NameRequest request) {
        return local.claims(request.name()) ? local.delete(request) : names.delete(request);
    }

    Mono<Void> deleteDirectory(NameRequest request) {
        return local.claims(request.name()) ? local.deleteDirectory(request) : names.deleteDirectory(request);
    }

    Flux<Void> deleteTree(NameRequest request) {
        return local.claims(request.name()) ? local.deleteTree(request) : trees.delete(request);
    }

    Mono<Void> rename(NameRequest request, FileName to, boolean onlyIfAbsent) {
        refuseLocal(request.name(), to);
        return names.rename(request, to, onlyIfAbsent)
                .onErrorMap(failure -> Failures.during("rename", request.name().text() + " to " + to.text(), failure));
    }

    Mono<Void> createLink(NameRequest request, FileName existing) {
        refuseLocal(request.name(), existing);
        return names.createLink(request, existing)
                .onErrorMap(
                        failure -> Failures.during("link", request.name().text() + " to " + existing.text(), failure));
    }

    Mono<Void> createSymbolicLink(NameRequest request, Path target) {
        return resolved(request, false).flatMap(link -> names.createSymbolicLink(link, target));
    }

    Mono<Path> readLink(NameRequest request) {
        return resolved(request, false).flatMap(names::readLink);
    }

    Mono<Void> setPermissions(NameRequest request, int permissions) {
        return resolved(request, true).flatMap(found -> names.setPermissions(found, permissions));
    }

    Mono<Void> setTimes(NameRequest request, Instant modified, Instant accessed) {
        return resolved(request, false).flatMap(found -> names.setTimes(found, modified, accessed));
    }

    private <T> Flux<T> entries(NameRequest request, Function<NameRequest, Flux<T>> read, Function<T, Path> pathOf) {
        return local.claims(request.name())
                ? local.entries(request, read, pathOf)
                : Flux.defer(() -> read.apply(request));
    }

    private Mono<FileInfo> prefixed(NameRequest request, Mono<FileInfo> found) {
        return prefixing(request).map(found::map).orElse(found);
    }

    private Flux<FileInfo> prefixed(NameRequest request, Flux<FileInfo> found) {
        return prefixing(request).map(found::map).orElse(found);
    }

    private Optional<UnaryOperator<FileInfo>> prefixing(NameRequest request) {
        return fileSystems
                .prefixing(request.name())
                .map(prefix -> info -> FileInfos.at(prefix.apply(info.path()), info));
    }

    private Mono<NameRequest> resolved(NameRequest request, boolean followLastLink) {
        return local.claims(request.name()) ? local.resolve(request, followLastLink) : Mono.just(request);
    }

    private void refuseLocal(FileName... involved) {
        if (Stream.of(involved).anyMatch(local::claims)) {
            throw new HintIOException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "a local: file keeps its one name, since its partner copies are filed under that");
        }
    }
}
