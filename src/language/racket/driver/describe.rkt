#lang racket/base
;; Prints this installation's version and the folders that it must be able to read.

(require json
         setup/dirs)

(define folders
  (append (list (find-config-dir) (find-collects-dir) (find-share-dir) (find-dll-dir))
          (get-lib-search-dirs)
          (get-pkgs-search-dirs)
          (get-links-search-files)
          (current-compiled-file-roots)))

(write-json
 (hasheq 'version (format "Racket ~a (~a)" (version) (system-type 'vm))
         'folders (for/list ([folder folders] #:when (and (path? folder) (complete-path? folder)))
                    (path->string (simplify-path folder)))))
