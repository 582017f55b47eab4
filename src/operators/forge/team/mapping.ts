import type { ForgeApi } from '../backend/api';
import { TEAM } from '../declarations';
import { organizationId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { SyncRefusal } from '../sync/refusal';
import { syncLinks } from '../sync/relations';
import type { Team } from './schema';

export const teamMapping: Mapping<Team> = {
  type: TEAM,
  collection: 'teams',
  references: (spec) => ({ organizations: [spec.organization] }),
  async desire({ api, resource: { spec } }) {
    const organization = await organizationId(api, spec.organization);
    return {
      scope: { organization },
      fields: { organization },
      relate: (team) => syncMembers(api, `teams/${team.id}/users/`, spec.users ?? []),
    };
  },
};

/** An unknown user is reported last, so that it never keeps a former member in the team. */
async function syncMembers(api: ForgeApi, path: string, usernames: readonly string[]): Promise<void> {
  const members = new Map((await api.list(path)).map((user) => [user.username, user.id]));
  const wanted: number[] = [];
  const unknown: string[] = [];
  for (const username of usernames) {
    const id = members.get(username) ?? (await api.find('users', { username }))[0]?.id;
    if (id === undefined) unknown.push(`"${username}"`);
    else wanted.push(id);
  }
  await syncLinks(api, [{ path, held: [...members.values()], wanted }]);
  if (unknown.length > 0) {
    throw new SyncRefusal(
      'ResolveError',
      `Forge has no user ${unknown.join(', ')}. Create it there, or correct spec.users.`,
    );
  }
}
