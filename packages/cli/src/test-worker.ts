// The entry of the threads that `gisel test` starts.
import { serveTests } from '@gisel/filecheck/runner';
import { toolbox } from './toolbox.js';

await serveTests(toolbox);
