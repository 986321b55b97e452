// Tells whether the packages on disk are still those that this process started with. An upgrade or a rebuild need not
// change the version, and a server must give what its client would have made by itself.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export class Installation {
  /** The folder of `@gisel/cli`. */
  readonly root = dirname(import.meta.dirname);
  /** The main module of each package. A build writes it whenever it writes any other. */
  private readonly entries: readonly string[];
  private readonly digest: string;
  private stamp: string;

  constructor() {
    const require = createRequire(join(this.root, 'package.json'));
    const names = Object.keys(manifest.dependencies).filter((name) => name.startsWith('@gisel/'));
    this.entries = [join(import.meta.dirname, 'index.js'), ...names.map((name) => require.resolve(name))];
    this.stamp = this.currentStamp();
    this.digest = this.currentDigest();
  }

  isUnchanged(): boolean {
    try {
      const stamp = this.currentStamp();
      // A build may write the same bytes again.
      if (stamp !== this.stamp && this.currentDigest() !== this.digest) return false;
      this.stamp = stamp;
      return true;
    } catch {
      return false;
    }
  }

  private currentStamp(): string {
    return this.entries.map((entry) => statSync(entry).ctimeMs).join();
  }

  private currentDigest(): string {
    const hash = createHash('sha256');
    for (const folder of this.entries.map(dirname)) {
      const modules = readdirSync(folder).filter((name) => name.endsWith('.js'));
      for (const name of modules.sort()) hash.update(readFileSync(join(folder, name)));
    }
    return hash.digest('hex');
  }
}
