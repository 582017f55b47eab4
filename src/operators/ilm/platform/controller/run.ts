import { after, done, type Outcome } from '../../../../runtime/pass/outcome';
import type { Pass } from '../../../../runtime/pass/pass';
import { type Choices, observe } from '../live';
import type { Decision } from '../migration/machine';
import type { Route } from '../migration/route';
import { type Facts, type Rendered, renderPlatform } from '../render';
import type { Platform } from '../schema';

export type PlatformPass = Pass<Platform>;

/** What the steps of one pass share. */
export class Run {
  /** Workloads that this pass leaves as they are. */
  readonly untouched = new Set<string>();
  /** Set while a migration may delete the virtual host that it has left. */
  reclaims?: Decision['reclaims'];
  private delayMs = Infinity;

  private constructor(
    readonly pass: PlatformPass,
    /** As it was when the pass began. */
    readonly platform: Platform,
    readonly route: Route,
    public facts: Facts,
    public rendered: Rendered,
  ) {}

  static async begin(pass: PlatformPass, route: Route, operatorNamespace: string): Promise<Run> {
    const facts = await observe(pass, { version: route.from, operatorNamespace, now: pass.now });
    return new Run(pass, pass.object, route, facts, renderPlatform(pass.object, facts));
  }

  /** Renders again, for the steps that follow. */
  async revise(choices: Partial<Choices>): Promise<void> {
    this.facts = await observe(this.pass, { ...this.facts, ...choices });
    this.rendered = renderPlatform(this.platform, this.facts);
  }

  /** For a wait whose end no watch would show. The shortest wins. */
  lookAgainIn(ms: number): void {
    this.delayMs = Math.min(this.delayMs, ms);
  }

  get outcome(): Outcome {
    return this.delayMs === Infinity ? done : after(this.delayMs);
  }
}
