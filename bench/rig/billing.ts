/** DynamoDB's rules for sizes and units. dynalite reports units too, but counts characters where AWS counts bytes. */
import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import type { Item } from '../../shared/sessions/row.ts';
import { sum } from './turns.ts';

/** Text is its UTF-8 bytes; a number is a byte for every two significant digits, and one more. */
function bytesOfValue({ S, N }: AttributeValue): number {
  if (S !== undefined) return Buffer.byteLength(S);
  if (N === undefined) throw new Error('Only strings and numbers can be weighed.');
  return Math.ceil(N.replace(/^0+|0+$/g, '').length / 2) + 1;
}

export function bytesOfItem(item: Item): number {
  return sum(Object.entries(item).map(([name, value]) => Buffer.byteLength(name) + bytesOfValue(value)));
}

/** Of the larger of the new item and the one in its place, whether or not the condition holds. */
export function writeUnitsOf(bytes: number): number {
  return Math.ceil(bytes / 1024);
}

/** Of all the items that one consistent read returns. Finding nothing costs a unit too. */
export function readUnitsOf(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / 4096));
}
