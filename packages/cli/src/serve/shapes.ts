// Checks that JSON from another process has the type that it is taken for.

export type Shape = (value: unknown) => boolean;

export const string: Shape = (value) => typeof value === 'string';
export const boolean: Shape = (value) => typeof value === 'boolean';
export const integer: Shape = Number.isSafeInteger;
export const bytes: Shape = (value) => value instanceof Uint8Array;

export const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined || shape(value);

export const listOf =
  (shape: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(shape);

/** It may have other fields too. */
export const record =
  (fields: Readonly<Record<string, Shape>>): Shape =>
  (value) =>
    value instanceof Object &&
    Object.entries(fields).every(([name, shape]) => shape((value as Record<string, unknown>)[name]));
