const VENDORS = ['unknown', 'pc', 'amd', 'apple', 'mesa', 'mti', 'img', 'ibm', 'nvidia', 'suse', 'w64', ''];

/** `architecture-vendor-system-environment`. The vendor may be left out. */
export class Triple {
  readonly architecture: string;
  readonly vendor: string;
  readonly system: string;
  /** What follows the system's name, as in Zig's `amdhsa5.0.0`. */
  readonly systemVersion: string;
  readonly environment: string;

  constructor(readonly text: string) {
    const [architecture, ...rest] = text.split('-');
    if (rest.length < 3 && !VENDORS.includes(rest.at(0) ?? '')) rest.unshift('');
    this.architecture = architecture;
    this.vendor = rest.at(0) || 'unknown';
    const system = rest.at(1) || 'unknown';
    this.system = system.replace(/\d+(\.\d+)+$/, '');
    this.systemVersion = system.slice(this.system.length);
    this.environment = rest.at(2) ?? '';
  }

  toString(): string {
    return [this.architecture, this.vendor, this.system + this.systemVersion, this.environment]
      .filter(Boolean)
      .join('-');
  }
}
