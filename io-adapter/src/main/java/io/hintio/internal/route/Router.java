package io.hintio.internal.route;

import io.hintio.core.Hints;
import io.hintio.internal.open.GroupOpener;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.site.Site;
import reactor.core.publisher.Mono;

/** The way in for every call that names a file. */
public final class Router {
    private final Opener opener;
    private final GroupOpener groupOpener;

    public Router(Site site) {
        this.opener = new Opener(site);
        this.groupOpener = new GroupOpener(site, opener);
    }

    public Mono<Session> open(OpenCall call) {
        if (call.group().size() > 1) {
            return groupOpener.open(call);
        }
        call.checkModes();
        return opener.open(call);
    }

    public Mono<Hints> explain(OpenCall call) {
        return opener.explain(call);
    }

    public Mono<Void> delete(OpenCall call) {
        return opener.delete(call);
    }
}
