// For targets that run the lanes of a wave in step, under a mask. No other target loads this entry point: it is bundled
// apart, and reaches the rest of core only through './index.js' and './target.js'.
export { type MaskInstructions, linearize } from './divergence/linearize.js';
export { Reconvergence } from './divergence/reconvergence.js';
export { makeReducible } from './divergence/reducible.js';
export { mergeReturns } from './divergence/returns.js';
export { Uniformity, Variance } from './divergence/uniformity.js';
export { type Cycle, type Stop, WaveOrder } from './divergence/wave-order.js';
