import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** The packages that are published, each after those that it depends on. */
export function publishedPackages() {
  const all = readdirSync(join(root, 'packages')).map((name) => {
    const folder = join(root, 'packages', name);
    return { folder, manifest: JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) };
  });
  const ordered = new Set();
  const visit = (entry) => {
    for (const other of all) if (other.manifest.name in (entry.manifest.dependencies ?? {})) visit(other);
    ordered.add(entry);
  };
  for (const entry of all) if (!entry.manifest.private) visit(entry);
  return [...ordered];
}
