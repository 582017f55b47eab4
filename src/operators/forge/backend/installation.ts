/** Development builds of Forge all report the nil UUID, which therefore identifies nothing. */
const INSTALL_UUID = / (?!0{8}(?:-0{4}){3}-0{12})([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** The part of a backend's identity that is the same under every URL: its `install_uuid`, if it has one. */
export function installationOf(backend: string): string {
  return INSTALL_UUID.exec(backend)?.[1] ?? backend;
}

export function isSameInstallation(a: string, b: string): boolean {
  return installationOf(a) === installationOf(b);
}
