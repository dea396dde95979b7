#lang racket/base
;; Values to and from the protocol's JSON. A type is a name, or a list of a name and inner types.

(require json
         racket/set
         "mutable-lists.rkt"
         "terms.rkt")

(provide json->value value->json)

;; Racket writes "no value" as #false.
(define (json->value json)
  (cond [(eq? json (json-null)) #f]
        [(list? json) (map json->value json)]
        [(hash? json)
         (define tag (car (hash-keys json)))
         (define content (hash-ref json tag))
         (case tag
           [(int) (string->number content)]
           [(float) (text->float content)]
           [(char) (string-ref content 0)]
           [(symbol) (string->symbol content)]
           [(tuple) (list->vector (json->value content))]
           [(set) (list->set (json->value content))]
           [(map) (make-immutable-hash (map (λ (pair) (apply cons pair)) (json->value content)))]
           [else content])]
        [else json]))

(define special-floats '(("inf" . +inf.0) ("-inf" . -inf.0) ("NaN" . +nan.0)))

(define (text->float text)
  (cond [(assoc text special-floats) => cdr]
        [else (string->number text 10 'number-or-false 'decimal-as-inexact)]))

(define (float->text number)
  (cond [(findf (λ (special) (eqv? (cdr special) number)) special-floats) => car]
        [else (number->string number)]))

;; Beyond these a value may be circular, and its reply would be refused.
(define deepest 30)
(define most-items 2000000)

(define (value->json value [type "any"])
  (define items 0)
  (let/ec give-up
    (let convert ([given value] [type type] [depth 0])
      (define part (if (or (pair? given) (mpair? given)) (->plain given) given))
      (define kind (if (pair? type) (car type) type))
      (define (inner index)
        (if (and (pair? type) (< index (length type))) (list-ref type index) "any"))
      (define (each parts) (for/list ([item parts]) (convert item (inner 1) (add1 depth))))
      (define (in-turn parts)
        (for/list ([item parts] [index (in-naturals 1)]) (convert item (inner index) (add1 depth))))
      (define (in-order parts)
        (sort parts string<? #:key (λ (item) (format "~s" item)) #:cache-keys? #t))
      (set! items (add1 items))
      (cond [(or (> depth deepest) (> items most-items)) (give-up (hasheq 'other (show value)))]
            [(or (void? part) (equal? kind "void")) (json-null)]
            [(equal? kind "optional")
             (if (or part (equal? (inner 1) "bool")) (convert part (inner 1) depth) (json-null))]
            [(list? part) (if (equal? kind "tuple") (hasheq 'tuple (in-turn part)) (each part))]
            [(vector? part) (if (equal? kind "list") (each part) (hasheq 'tuple (in-turn part)))]
            [(and (pair? part) (equal? kind "tuple"))
             (hasheq 'tuple (in-turn (list (car part) (cdr part))))]
            [(hash? part)
             (hasheq 'map (in-order (hash-map part (λ (key item) (in-turn (list key item))))))]
            [(or (set? part) (set-mutable? part)) (hasheq 'set (in-order (each (set->list part))))]
            [else (atom->json part)]))))

(define (atom->json value)
  (cond [(or (boolean? value) (string? value) (fixnum? value)) value]
        [(exact-integer? value) (hasheq 'int (number->string value))]
        [(real? value) (hasheq 'float (float->text (real->double-flonum value)))]
        [(char? value) (hasheq 'char (string value))]
        [(symbol? value) (hasheq 'symbol (symbol->string value))]
        [else (hasheq 'other (show value))]))
