asyncapi: 3.0.0
info:
  title: twospeed on RabbitMQ
  version: 0.1.0
  description: >-
    The VALAWAI channels and the native events. Bodies are bare JSON. Addresses and exchanges are the defaults;
    configuration.md names the setting for each. Clients must ignore event types, fields and values that they do not know.
defaultContentType: application/json

servers:
  broker:
    host: host.docker.internal:5672
    protocol: amqp
    protocolVersion: 0.9.1

channels:
  dialogue:
    address: valawai.c0.text-interface
    bindings:
      amqp: { is: routingKey, exchange: { name: amq.topic, type: topic, durable: true } }
    messages:
      heard: { payload: { $ref: '#/components/schemas/LineHeard' } }
      said: { payload: { $ref: '#/components/schemas/LineSaid' } }
  reflections:
    address: valawai.c2.observations.reflections
    bindings:
      amqp: { is: routingKey, exchange: { name: amq.topic, type: topic, durable: true } }
    messages:
      heard: { payload: { $ref: '#/components/schemas/ReflectionHeard' } }
      made: { payload: { $ref: '#/components/schemas/ReflectionMade' } }
  in:
    address: in
    bindings:
      amqp: { is: routingKey, exchange: { name: twospeed, type: topic, durable: true } }
    messages:
      event: { payload: { $ref: '#/components/schemas/PostedEvent' } }
      packet: { payload: { $ref: '#/components/schemas/NestPacket' } }
  inBubble:
    address: in.bubble
    bindings:
      amqp: { is: routingKey, exchange: { name: twospeed, type: topic, durable: true } }
    messages:
      bubble: { payload: { $ref: '#/components/schemas/NewBubble' } }
  inHandover:
    address: in.handover
    bindings:
      amqp: { is: routingKey, exchange: { name: twospeed, type: topic, durable: true } }
    messages:
      handover: { payload: { $ref: '#/components/schemas/Handover' } }
  reply:
    address: null
    description: The queue in the request's replyTo property. The reply has the request's correlationId.
    messages:
      reply: { payload: { $ref: '#/components/schemas/Reply' } }
  out:
    address: out.{type}
    parameters:
      type: { enum: [message, receipt, bubble, turn, skill, approval, values_check, handover, reflection] }
    bindings:
      amqp: { is: routingKey, exchange: { name: twospeed, type: topic, durable: true } }
    messages:
      event: { payload: { $ref: '#/components/schemas/PublishedEvent' } }
  dead:
    address: twospeed.dead
    bindings:
      amqp: { is: queue, queue: { name: twospeed.dead, durable: true } }
    messages:
      letter:
        description: The body is as it came.
        contentType: application/octet-stream
        headers: { $ref: '#/components/schemas/DeadLetterHeaders' }

operations:
  hearLine:
    action: receive
    channel: { $ref: '#/channels/dialogue' }
    messages: [{ $ref: '#/channels/dialogue/messages/heard' }]
  sayLine:
    summary: Only with VALAWAI_DIALOGUE=true.
    action: send
    channel: { $ref: '#/channels/dialogue' }
    messages: [{ $ref: '#/channels/dialogue/messages/said' }]
  hearReflection:
    action: receive
    channel: { $ref: '#/channels/reflections' }
    messages: [{ $ref: '#/channels/reflections/messages/heard' }]
  reflect:
    action: send
    channel: { $ref: '#/channels/reflections' }
    messages: [{ $ref: '#/channels/reflections/messages/made' }]
  takeEvent:
    summary: Only with RMQ_EVENTS=true.
    action: receive
    channel: { $ref: '#/channels/in' }
    messages: [{ $ref: '#/channels/in/messages/event' }, { $ref: '#/channels/in/messages/packet' }]
    reply:
      channel: { $ref: '#/channels/reply' }
  takeBubble:
    summary: Only with RMQ_EVENTS=true. The body may also come as the data of a Nest packet.
    action: receive
    channel: { $ref: '#/channels/inBubble' }
    reply:
      channel: { $ref: '#/channels/reply' }
  takeHandover:
    summary: Only with RMQ_EVENTS=true. The body may also come as the data of a Nest packet.
    action: receive
    channel: { $ref: '#/channels/inHandover' }
    reply:
      channel: { $ref: '#/channels/reply' }
  publishEvent:
    summary: Only with RMQ_EVENTS=true. In order and at least once; a repeat has the same cursor.
    action: send
    channel: { $ref: '#/channels/out' }
    messages: [{ $ref: '#/channels/out/messages/event' }]
  deadLetter:
    action: send
    channel: { $ref: '#/channels/dead' }
    messages: [{ $ref: '#/channels/dead/messages/letter' }]

components:
  schemas:
    Name: { type: string, minLength: 1, maxLength: 200 }
    Text:
      { type: string, pattern: '\S', description: Not blank. On the way in it is limited by MAX_TEXT_CHARS. }
    Timestamp:
      type: string
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+00:00$'
      description: Never with a Z, which Python 3.10 cannot read.

    LineHeard:
      description: Any other field is allowed, such as version, and timestamp in any form.
      type: object
      required: [speaker, text]
      properties:
        speaker: { $ref: '#/components/schemas/Name' }
        text: { $ref: '#/components/schemas/Text' }
    LineSaid:
      type: object
      required: [version, speaker, text, timestamp]
      additionalProperties: false
      properties:
        version: { const: 0.0.1 }
        speaker: { $ref: '#/components/schemas/Name' }
        text: { $ref: '#/components/schemas/Text' }
        timestamp: { $ref: '#/components/schemas/Timestamp' }
    ReflectionHeard:
      type: object
      required: [text]
      properties:
        text: { $ref: '#/components/schemas/Text' }
    ReflectionMade:
      type: object
      required: [version, text, timestamp]
      additionalProperties: false
      properties:
        version: { const: 0.0.1 }
        text: { $ref: '#/components/schemas/Text' }
        timestamp: { $ref: '#/components/schemas/Timestamp' }

    PostedEvent:
      description: The body of POST /v1/conversations/{id}/events, plus conversation_id.
      type: object
      required: [conversation_id]
      additionalProperties: false
      properties:
        conversation_id: { $ref: '#/components/schemas/Name' }
        type: { enum: [message, interrupt, backchannel, pause, resume, cancel, delivered], default: message }
        text: { $ref: '#/components/schemas/Text' }
        speaker: { $ref: '#/components/schemas/Name' }
        speaker_name: { $ref: '#/components/schemas/Name' }
        id: { $ref: '#/components/schemas/Name' }
        seq: { type: integer, minimum: 1 }
        group: { type: boolean }
        timezone: { type: string }
        language: { type: string }
        profile: { type: string }
        speed: { type: string, enum: [fast, normal, slow] }
        pace: { enum: [timed, none, single, delivered] }
        bubble_id: { $ref: '#/components/schemas/Name' }
      anyOf:
        - { required: [text], properties: { type: { const: message } } }
        - { required: [type, bubble_id], properties: { type: { const: delivered } } }
        - {
            required: [type],
            properties: { type: { enum: [interrupt, backchannel, pause, resume, cancel] } },
          }

    NewBubble:
      description: The body of POST /v1/conversations/{id}/bubbles, plus conversation_id.
      type: object
      required: [conversation_id, text]
      additionalProperties: false
      properties:
        conversation_id: { $ref: '#/components/schemas/Name' }
        text: { $ref: '#/components/schemas/Text' }
        author: { $ref: '#/components/schemas/Name' }
        id: { $ref: '#/components/schemas/Name' }
    Handover:
      description: The body of PUT /v1/conversations/{id}/handover, plus conversation_id.
      type: object
      required: [conversation_id, to]
      additionalProperties: false
      properties:
        conversation_id: { $ref: '#/components/schemas/Name' }
        to: { enum: [staff, agent] }

    NestPacket:
      description: What Nest's ClientProxy publishes for emit and send.
      type: object
      required: [pattern, data]
      properties:
        pattern: { const: in }
        data: { $ref: '#/components/schemas/PostedEvent' }
    Reply:
      type: object
      required: [isDisposed]
      oneOf: [{ required: [response] }, { required: [err] }]
      properties:
        id: { type: string, description: The request's correlationId. }
        isDisposed: { const: true }
        response:
          description: The answer that the route would give.
          type: object
          oneOf: [{ required: [receipt] }, { required: [bubble_id] }, { required: [handled_by] }]
        err:
          type: object
          required: [status, message]
          properties:
            status: { const: error }
            message: { type: string }
            retry_after: { type: integer, description: It was over a limit. Seconds to wait. }

    PublishedEvent:
      description: The event's own fields and, for Nest's @EventPattern, the routing key and the event again.
      allOf: [{ $ref: '#/components/schemas/LogEvent' }]
      required: [pattern, data]
      properties:
        pattern: { type: string }
        data: { $ref: '#/components/schemas/LogEvent' }
    LogEvent:
      description: An event of GET /v1/events.
      type: object
      required: [conversation_id, cursor, at, type]
      properties:
        conversation_id: { type: string }
        cursor: { type: integer }
        at: { type: string, format: date-time }
      oneOf:
        - required: [id, speaker, text]
          properties:
            type: { const: message }
            id: { type: string }
            speaker: { type: string }
            text: { type: string }
        - required: [receipt]
          properties:
            type: { const: receipt }
            receipt:
              type: object
              required:
                [sequence, event, read_as, disposition, actions, queued, cancelled_work_units, authority]
              properties:
                disposition: { enum: [accepted, coalesced, stale, overflow] }
                authority: { const: none }
        - required: [bubble_id, turn_id, text, kind]
          properties:
            type: { const: bubble }
            bubble_id: { type: string }
            turn_id: { type: [string, 'null'] }
            text: { type: string }
            kind: { enum: [reflex, reply, notice] }
            author: { type: string, description: The member of staff who wrote it. }
        - required: [turn_id, message_ids, state]
          properties:
            type: { const: turn }
            turn_id: { type: string }
            message_ids: { type: array, items: { type: string } }
            state: { enum: [working, paused, awaiting_approval, completed, cancelled, failed] }
            cause:
              {
                enum:
                  [
                    model_unreachable,
                    model_failed,
                    no_answer,
                    too_many_steps,
                    timeout,
                    outage,
                    too_many_recoveries,
                    damaged_state,
                    fault,
                  ],
              }
            outcome: { type: object, required: [done, prevented, unknown] }
            usage: { type: object, required: [model_calls] }
        - required: [turn_id, call_id, skill_id, status, summary]
          properties:
            type: { const: skill }
            status: { enum: [success, failed, unknown] }
            summary: { type: string }
        - required: [approval_id, turn_id, speaker, skill_id, arguments, expires_at, state]
          properties:
            type: { const: approval }
            expires_at: { type: string, format: date-time }
            state: { enum: [pending, granted, denied, expired, void] }
            policy: { enum: [confirm, review] }
            rule: { type: string }
            answered_by: { type: string }
            reason: { type: string }
        - required: [turn_id, call_id, skill_id, verdict, values]
          properties:
            type: { const: values_check }
            verdict: { enum: [clear, against, unclear] }
            values: { type: array, items: { type: string } }
        - required: [to]
          properties:
            type: { const: handover }
            to: { enum: [staff, agent] }
        - required: [text]
          properties:
            type: { const: reflection }
            text: { type: string }
            source: { const: peer, description: Another VALAWAI component made it. }

    DeadLetterHeaders:
      type: object
      anyOf:
        - description: Refused by twospeed.
          required: [x-reason, x-exchange, x-routing-key]
          properties:
            x-reason: { type: string }
            x-retry-after:
              { type: integer, description: It was over a limit. Seconds to wait before sending it again. }
        - description: Dropped by the broker, for its age or from a full queue.
          required: [x-first-death-reason]
          properties:
            x-first-death-reason: { enum: [expired, maxlen] }
