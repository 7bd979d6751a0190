title: {en: Wide loads and broadcast, zh: 宽读取与广播}
group: Conflicts and padding
order: 24
dtype: float4
shape: 64
accesses:
  - {offset: lane, name: "a[lane]", expect: 4}
  - {offset: lane * 2, name: "a[lane * 2]", expect: 8}
  - {offset: lane / 2, name: "a[lane / 2]", expect: 2}
  - {offset: lane % 4, name: "a[lane % 4]", expect: 4}
