apiVersion: harbour.example.com/v1
kind: Ferry
metadata:
  name: morning
  labels: { line: north }
  annotations: { harbour.example.com/note: calm }
spec:
  route: Oban-Mull
  slow: aaa
  boats: 2
  decks: 3
  seats: 120
  draught: 2.5
  fare: 4.35
  gears: 2
  heated: true
  captain: null
  load: 80%
  flags: [blue, white]
  stops:
    - { pier: east, minutes: 5 }
    - { pier: east, side: starboard }
  crew: { deck: 4 }
  notes: { weather: fair }
  cargo: { anything: { goes: [1] }, sealed: { by: customs } }
  tender: { apiVersion: v1, kind: Dinghy, metadata: { name: small }, oars: 2 }
  ticket: { card: monthly }
  beacon: 192.0.2.7
  formats:
    uri: https://example.com/times
    email: desk@example.com
    hostname: pier.example.com
    ipv4: 192.0.2.1
    ipv6: 2001:db8::1
    cidr: 192.0.2.0/24
    mac: 02:00:5e:10:00:01
    uuid: 3f2b8c1e-5d4a-1b6c-2e7f-0a1b2c3d4e5f
    uuid4: 3f2b8c1e-5d4a-4b6c-8e7f-0a1b2c3d4e5f
    hexcolor: "#1a2b3c"
    byte: ZmVycnk=
    date: "2024-02-29"
    time: "2024-02-29T06:30:00Z"
    duration: 1h30m
    other: anything
status:
  boats: 1
---
apiVersion: harbour.example.com/v1
kind: Lock
metadata:
  name: upper
spec:
  high: 5
  keeper: Morag
  namespace: canal
  mode: manual
  sides: [down, up]
  gates:
    - { name: top, width: 4 }
    - { name: bottom }
  level: 40
  wait: 5m
  opened: "2010-05-01T00:00:00Z"
  code: UP/7a
  address: 10.1.2.3
  network: 10.1.0.0/16
  site: https://example.com/lock
  volume: 900Mi
  depths: [1, 2, 30]
  tolls: { barge: high, canoe: none }
