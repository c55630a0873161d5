import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Frame } from '../frames.ts';

/** Turns x, y and z into the frame's right, up and out. */
function rotationOf({ right, up, out }: Frame): Quaternion {
  const basis = new Matrix4().makeBasis(new Vector3(...right), new Vector3(...up), new Vector3(...out));
  return new Quaternion().setFromRotationMatrix(basis);
}

/** Puts an object `part` of the way from one frame to another. */
export function place(object: Object3D, from: Frame, to: Frame = from, part = 0): void {
  object.position.lerpVectors(new Vector3(...from.at), new Vector3(...to.at), part);
  object.quaternion.slerpQuaternions(rotationOf(from), rotationOf(to), part);
}
