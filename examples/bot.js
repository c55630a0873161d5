/** A chat bot that referees skill challenges. It knows no chat service: a message goes in, a reply comes out. */
import { createHmac } from 'node:crypto';
import { YendorError } from 'yendor/client';
import { printChallenge, verify } from 'yendor/engine';

const ROLL = /^!roll (?<skill>\S+)(?: (?<modifier>[+-]\d+))?(?: (?<mode>advantage|disadvantage))?(?: (?<words>.+))?$/;
const START = /^!challenge (?<difficulty>\d+) (?<successes>\d+) (?<failures>\d+) (?<party>[^:]+): (?<title>.+)$/;

/** Names are users' text: they must neither format the message nor ping anyone. */
function reply(text, files = []) {
  return { content: text.replace(/[\\`*_~|<>[\]]/g, '\\$&'), allowedMentions: { parse: [] }, files };
}

/** `games` keeps each channel's challenge. A real bot passes a store that outlives it, with the same two methods. */
export function createBot({ client, secret, games = new Map() }) {
  const unguessable = (text) => createHmac('sha256', secret).update(text).digest('hex');

  async function start(message, { difficulty, successes, failures, party, title }) {
    const created = await client.challenges.create(
      {
        title,
        ruleset: 'standard',
        difficulty: Number(difficulty),
        successes: Number(successes),
        failures: Number(failures),
        hidden: true,
        party: party.split(','),
        oncePerRound: true,
        oncePerSkill: true,
        table: unguessable(`table ${message.channel}`),
      },
      // Replaying a creation shows its token, so this key must not be one that players can see.
      { idempotencyKey: unguessable(`message ${message.id}`) },
    );
    const { id, token, commitment, table } = created;
    await games.set(message.channel, { id, token, commitment });
    return reply(`${printChallenge(created)}\nid ${id}\ntable ${table}\ncommitment ${commitment}`);
  }

  function report(game, state) {
    if (state.status === 'active') return reply(printChallenge(state));
    // Against the commitment that the channel saw, not the one in this answer.
    const { valid, detail } = verify(state, { commitment: game.commitment });
    const verdict = `difficulty was ${state.rules.difficulty}\n${valid ? 'verified' : 'NOT VERIFIED'}: ${detail}`;
    const transcript = { name: 'challenge.json', attachment: Buffer.from(JSON.stringify(state, null, 2)) };
    return reply(`${printChallenge(state)}\n${verdict}`, [transcript]);
  }

  async function answer(message) {
    const setup = START.exec(message.text)?.groups;
    if (setup) return start(message, setup);
    const roll = ROLL.exec(message.text)?.groups;
    if (!roll && message.text !== '!pass') return undefined;

    const game = await games.get(message.channel);
    if (!game) return reply('No challenge has been started here.');
    // A message that is delivered twice gets its first answer again, and no second roll.
    const once = { idempotencyKey: message.id };
    const actor = message.author;
    if (!roll) return report(game, await client.challenges.pass(game, { actor }, once));
    const { skill, modifier = 0, mode, words } = roll;
    const request = { actor, skill, modifier: Number(modifier), mode, clientSeed: words };
    return report(game, await client.challenges.roll(game, request, once));
  }

  /** Takes `{ id, channel, author, text }`. Resolves to a reply, or to nothing if the message is no command. */
  return async function onMessage(message) {
    try {
      return await answer(message);
    } catch (error) {
      const isForPlayers = ['rule_violation', 'game_over', 'invalid_request'].includes(error.code);
      if (error instanceof YendorError && isForPlayers) return reply(error.detail);
      throw error;
    }
  };
}
