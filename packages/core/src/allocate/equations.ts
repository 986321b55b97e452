// The allocation checker's state: a relation between places and the names that they must hold.
import { FIRST_VIRTUAL } from '../ir/register.js';

type Index = Map<number, Set<number>>;

export class Equations {
  /** Among these are all the register units that have an equation. */
  readonly units = new Set<number>();
  private readonly byPlace: Index = new Map();
  private readonly byName: Index = new Map();

  /** Returns whether the equation is new. */
  add(place: number, name: number): boolean {
    if (this.byPlace.get(place)?.has(name)) return false;
    if (place < FIRST_VIRTUAL) this.units.add(place);
    enter(this.byPlace, place, name);
    enter(this.byName, name, place);
    return true;
  }

  /** Removes the equations for `name`, and returns their places. */
  takeName(name: number): number[] {
    return take(this.byName, this.byPlace, name);
  }

  takePlace(place: number): number[] {
    return take(this.byPlace, this.byName, place);
  }

  /** Steps back over a move between places, all lanes at once. */
  move(to: readonly number[], from: readonly number[]): void {
    const lanes = to.map((place) => this.takePlace(place));
    for (const [lane, names] of lanes.entries()) for (const name of names) this.add(from[lane], name);
  }

  /** Steps back over a copy between names. */
  rename(to: readonly number[], from: readonly number[]): void {
    const lanes = to.map((name) => this.takeName(name));
    for (const [lane, places] of lanes.entries()) for (const place of places) this.add(place, from[lane]);
  }

  forEach(visit: (place: number, name: number) => void): void {
    for (const [place, names] of this.byPlace) for (const name of names) visit(place, name);
  }
}

function enter(index: Index, key: number, value: number): void {
  index.set(key, (index.get(key) ?? new Set<number>()).add(value));
}

function take(index: Index, inverse: Index, key: number): number[] {
  const values = [...(index.get(key) ?? [])];
  index.delete(key);
  for (const value of values) inverse.get(value)?.delete(key);
  return values;
}
