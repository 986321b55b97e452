// Builds the packages when npm installs this repository from git. Neither pnpm nor turbo is at hand there.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, root } from './workspace.mjs';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const { folder, manifest } of publishedPackages()) {
    // npm may run this twice.
    if (!(manifest.name in dependencies) || existsSync(join(folder, 'dist/types'))) continue;
    execSync(`${manifest.scripts.bundle} && ${manifest.scripts.types}`, { cwd: folder, stdio: 'inherit' });
  }
}
