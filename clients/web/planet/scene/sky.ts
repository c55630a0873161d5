/** The stars, and the black hole at the planet's centre. */
import {
  BufferGeometry,
  CanvasTexture,
  Group,
  type Object3D,
  Points,
  PointsMaterial,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  Vector3,
} from 'three';

function glow(stops: readonly (readonly [offset: number, colour: string])[]): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 });
  const context = canvas.getContext('2d');
  if (context) {
    const gradient = context.createRadialGradient(128, 128, 0, 128, 128, 128);
    for (const [offset, colour] of stops) gradient.addColorStop(offset, colour);
    context.fillStyle = gradient;
    context.fillRect(0, 0, 256, 256);
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

function stars(count: number, size: number, color: string): Object3D {
  const points = Array.from({ length: count }, () => new Vector3().randomDirection().multiplyScalar(40));
  const material = new PointsMaterial({ size, color, sizeAttenuation: false, fog: false });
  return new Points(new BufferGeometry().setFromPoints(points), material);
}

function blackHole(): Object3D {
  const map = glow([
    [0.3, '#05030f'],
    [0.335, '#ffb3e6'],
    [0.4, '#a45cffcc'],
    [0.62, '#5a2fd055'],
    [1, '#3a1f9a00'],
  ]);
  const sprite = new Sprite(new SpriteMaterial({ map, fog: false, depthWrite: false }));
  sprite.scale.setScalar(5.6);
  return sprite;
}

export function createSky(): Object3D {
  return new Group().add(stars(1600, 1, '#8d86cf'), stars(260, 2, '#e9e4ff'), blackHole());
}
