package dev.wdproxy.distribution.packages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.distribution.harness.Build;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;
import org.apache.commons.compress.archivers.cpio.CpioArchiveEntry;
import org.apache.commons.compress.archivers.cpio.CpioArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.eclipse.packager.rpm.FileFlags;
import org.eclipse.packager.rpm.RpmTag;
import org.eclipse.packager.rpm.parse.InputHeader;
import org.eclipse.packager.rpm.parse.RpmInputStream;

/** A DEB or an RPM, with its files under a folder and nothing installed. */
final class Unpacked {
    /** By installed path, as in "root:wd 640". */
    final Map<String, String> access = new TreeMap<>();

    /** The paths whose edits an upgrade keeps. */
    final Set<String> kept = new TreeSet<>();

    /** By Debian's names for them. */
    final Map<String, String> scripts = new HashMap<>();

    String requirements = "";

    private final Path root;

    private Unpacked(Path root) {
        this.root = root;
    }

    static Unpacked deb(Path root) throws IOException {
        Unpacked deb = new Unpacked(root);
        try (ArArchiveInputStream members = new ArArchiveInputStream(open("wd_%s_all.deb"))) {
            for (ArArchiveEntry member; (member = members.getNextEntry()) != null; ) {
                if (member.getName().equals("control.tar.gz")) {
                    deb.readControl(new TarArchiveInputStream(new GZIPInputStream(members)));
                } else if (member.getName().equals("data.tar")) {
                    deb.readData(new TarArchiveInputStream(members));
                }
            }
        }
        return deb;
    }

    private void readControl(TarArchiveInputStream tar) throws IOException {
        for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
            String text = new String(tar.readAllBytes(), UTF_8);
            String name = entry.getName().replace("./", "");
            if (name.equals("conffiles")) {
                kept.addAll(text.lines().toList());
            } else if (name.equals("control")) {
                requirements = text;
            } else if (text.startsWith("#!")) {
                scripts.put(name, text);
            }
        }
    }

    private void readData(TarArchiveInputStream tar) throws IOException {
        for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
            String path = entry.getName().replaceAll("^\\.|/$", "");
            record(path, entry.getUserName(), entry.getGroupName(), entry.getMode());
            write(path, entry.isDirectory(), entry.getLinkName(), entry.getMode(), tar);
        }
    }

    static Unpacked rpm(Path root) throws IOException {
        Unpacked rpm = new Unpacked(root);
        try (RpmInputStream in = new RpmInputStream(open("wd-%s.noarch.rpm"))) {
            rpm.readHeader(in.getPayloadHeader());
            CpioArchiveInputStream cpio = in.getCpioStream();
            for (CpioArchiveEntry entry; (entry = cpio.getNextEntry()) != null; ) {
                String link = entry.isSymbolicLink() ? new String(cpio.readAllBytes(), UTF_8) : "";
                rpm.write(entry.getName().substring(1), entry.isDirectory(), link, (int) entry.getMode(), cpio);
            }
        }
        return rpm;
    }

    private void readHeader(InputHeader<RpmTag> header) {
        Object[] names = (Object[]) header.getTag(RpmTag.BASENAMES);
        for (int i = 0; i < names.length; i++) {
            String path = "" + at(header, RpmTag.DIRNAMES, number(header, RpmTag.DIR_INDEXES, i)) + names[i];
            record(
                    path,
                    at(header, RpmTag.FILE_USERNAME, i),
                    at(header, RpmTag.FILE_GROUPNAME, i),
                    number(header, RpmTag.FILE_MODES, i));
            if (FileFlags.decode(number(header, RpmTag.FILE_FLAGS, i))
                    .containsAll(Set.of(FileFlags.CONFIGURATION, FileFlags.NOREPLACE))) {
                kept.add(path);
            }
        }
        requirements = String.join("\n", (String[]) header.getTag(RpmTag.REQUIRE_NAME));
        scripts.put("preinst", (String) header.getTag(RpmTag.PREINSTALL_SCRIPT));
        scripts.put("postinst", (String) header.getTag(RpmTag.POSTINSTALL_SCRIPT));
        scripts.put("prerm", (String) header.getTag(RpmTag.PREREMOVE_SCRIPT));
        scripts.put("postrm", (String) header.getTag(RpmTag.POSTREMOVE_SCRIPT));
    }

    /** Where an installed path lies here. */
    Path file(String installed) {
        return Path.of(root + installed);
    }

    private void record(String path, Object user, Object group, int mode) {
        access.put(path, "%s:%s %o".formatted(user, group, mode & 07777));
    }

    private void write(String path, boolean isDirectory, String link, int mode, InputStream content)
            throws IOException {
        Path file = file(path);
        Files.createDirectories(isDirectory ? file : file.getParent());
        if (!link.isEmpty()) {
            Files.createSymbolicLink(file, Path.of(link));
        } else if (!isDirectory) {
            Files.copy(content, file);
            file.toFile().setExecutable((mode & 0100) != 0);
        }
    }

    private static Object at(InputHeader<RpmTag> header, RpmTag tag, int index) {
        return ((Object[]) header.getTag(tag))[index];
    }

    private static int number(InputHeader<RpmTag> header, RpmTag tag, int index) {
        return ((Number) at(header, tag, index)).intValue();
    }

    private static InputStream open(String pattern) throws IOException {
        return new BufferedInputStream(
                Files.newInputStream(Build.target().resolve(pattern.formatted(Build.version()))));
    }
}
