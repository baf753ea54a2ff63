package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import java.util.ArrayList;
import java.util.List;

/**
 * Locks the tables and databases of one metastore, so that a location cannot change between the check of a folder and
 * its deletion. Conflicting calls run in order of arrival; all others run concurrently. Thread-safe.
 */
final class LocationLocks {
    private final List<Lock> queue = new ArrayList<>();

    /**
     * Waits for earlier conflicting calls. Their own timeouts bound the wait.
     *
     * @param setsLocation true if the call may change the locations of the named objects
     * @param deletesFiles true if the call may delete or move files, so that its check depends on the current locations
     */
    synchronized Lock lock(List<Target> names, boolean setsLocation, boolean deletesFiles) throws ProxyException {
        Lock lock = new Lock(names, setsLocation, deletesFiles);
        queue.add(lock);
        try {
            while (queue.subList(0, queue.indexOf(lock)).stream()
                    .anyMatch(earlier -> earlier.dependsOn(lock) || lock.dependsOn(earlier))) {
                wait();
            }
            return lock;
        } catch (InterruptedException e) {
            unlock(lock);
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    synchronized void unlock(Lock lock) {
        queue.remove(lock);
        notifyAll();
    }

    static final class Lock {
        private final List<Target> names;
        private final boolean setsLocation;
        private final boolean deletesFiles;

        private Lock(List<Target> names, boolean setsLocation, boolean deletesFiles) {
            this.names = names;
            this.setsLocation = setsLocation;
            this.deletesFiles = deletesFiles;
        }

        private boolean dependsOn(Lock other) {
            return deletesFiles
                    && other.setsLocation
                    && names.stream().anyMatch(name -> other.names.stream().anyMatch(moved -> covers(name, moved)));
        }

        /** Ignores the catalog, because a call need not name its catalog. */
        private static boolean covers(Target name, Target moved) {
            return name.database().equals(moved.database())
                    && (name.table() == null || name.table().equals(moved.table()));
        }
    }
}
