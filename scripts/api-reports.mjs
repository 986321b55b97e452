// Compares the public API of each entry point with its report in the package's api folder. --update rewrites the reports.
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { publishedPackages, root } from './workspace.mjs';

const update = process.argv.includes('--update');
const entries = publishedPackages().flatMap(({ folder, manifest }) =>
  Object.values(manifest.exports).map(({ types }) => ({ folder, path: join(folder, types) })),
);
const compilerOptions = { strict: true, target: 'ES2023', module: 'NodeNext', types: ['node'], skipLibCheck: true };
const silent = { logLevel: 'none', addToApiReportFile: false };

function configure({ folder, path }) {
  const reportFolder = join(folder, 'api');
  mkdirSync(reportFolder, { recursive: true });
  return ExtractorConfig.prepare({
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: path,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: entries.map((entry) => entry.path) } },
      apiReport: {
        enabled: true,
        reportFolder,
        reportFileName: basename(path, '.d.ts'),
        reportTempFolder: join(root, 'node_modules/.cache/api', basename(folder)),
        // A type that an export mentions is part of the API too. The other entry points would only repeat those of the first.
        includeForgottenExports: basename(path) === 'index.d.ts',
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: 'error' } },
        extractorMessageReporting: { default: silent },
        tsdocMessageReporting: { default: silent },
      },
    },
  });
}

const configs = entries.map(configure);
const compilerState = CompilerState.create(configs[0]);
for (const config of configs) {
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    localBuild: update,
    printApiReportDiff: !update,
    messageCallback: (message) => (message.handled = message.logLevel === 'info' || message.logLevel === 'verbose'),
  });
  if (!succeeded) process.exitCode = 1;
}
if (process.exitCode && !update)
  console.error('If the change is meant, run `npm run api -- --update` and commit the reports.');
